import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.Arrays;

/** Keeps a FolderLoader running, and asks it for each class name that you type. */
public final class Watch {
    /** A static field keeps the loader, and so its classes, in memory. */
    private static ClassLoader mine;

    private Watch() {
    }

    public static void main(String[] arguments) throws IOException {
        boolean childFirst = Arrays.asList(arguments).contains("child-first");
        mine = new FolderLoader(Paths.get("plugin"), ClassLoader.getSystemClassLoader(), childFirst);
        load("com.example.Hello");
        String pid = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
        System.out.println("In a second terminal, run: classwalk --pid " + pid);
        System.out.println("Then type a class name here, such as com.example.Hammer. An empty line ends this JVM.");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String name = input.readLine(); name != null && !name.trim().isEmpty(); name = input.readLine()) {
            load(name.trim());
        }
    }

    private static void load(String name) {
        try {
            System.out.println(name + ": " + Check.definedBy(Class.forName(name, false, mine).getClassLoader()));
        } catch (ClassNotFoundException | RuntimeException | LinkageError thrown) {
            System.out.println(name + ": " + thrown);
        }
    }
}
