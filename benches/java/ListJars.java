import java.io.File;
import java.io.IOException;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The least that a JVM tool must do: prints how many class names are in more than one of a folder's jars. */
public final class ListJars {
    public static void main(String[] arguments) throws IOException {
        Map<String, Integer> copies = new HashMap<>();
        for (File jar : new File(arguments[0]).listFiles()) {
            try (ZipFile zip = new ZipFile(jar)) {
                for (Enumeration<? extends ZipEntry> entries = zip.entries(); entries.hasMoreElements();) {
                    String name = entries.nextElement().getName();
                    if (name.endsWith(".class") && !name.startsWith("META-INF/") && !name.equals("module-info.class")) {
                        copies.merge(name, 1, Integer::sum);
                    }
                }
            }
        }
        System.out.println(copies.values().stream().filter(count -> count > 1).count());
    }
}
