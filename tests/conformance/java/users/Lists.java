package users;

/** Uses a library only if the classes in a table are there. */
public class Lists {
    static class Table {
        static final String[] INDICATORS = {"org.h2.Driver"};
    }

    private static int present() {
        int found = 0;
        for (String name : Table.INDICATORS) {
            if (Lists.class.getResource("/" + name.replace('.', '/') + ".class") != null) {
                found++;
            }
        }
        return found;
    }

    public static void main(String[] arguments) {
        if (present() == Table.INDICATORS.length) {
            org.h2.Driver.load();
        }
        System.out.println("all is well");
    }
}
