package users;

/** Uses a library only if the classes in a table are there. */
public class Lists {
    private static final String[] INDICATORS = {"org.h2.Driver"};

    private static int present() {
        int found = 0;
        for (String name : INDICATORS) {
            if (Lists.class.getResource("/" + name.replace('.', '/') + ".class") != null) {
                found++;
            }
        }
        return found;
    }

    public static void main(String[] arguments) {
        if (present() == INDICATORS.length) {
            org.h2.Driver.load();
        }
        System.out.println("all is well");
    }
}
