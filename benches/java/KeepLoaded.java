import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Makes some loaders of the same jars, has each load some classes, prints "ready", and waits for its input to end.
 * Arguments: the number of loaders, the number of classes for each, and the jars.
 */
public final class KeepLoaded {
    private static final List<ClassLoader> LOADERS = new ArrayList<>();

    public static void main(String[] arguments) throws IOException {
        List<URL> urls = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (String jar : List.of(arguments).subList(2, arguments.length)) {
            urls.add(new File(jar).toURI().toURL());
            try (ZipFile zip = new ZipFile(jar)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    if (entry.getName().endsWith(".class")) {
                        names.add(entry.getName().replaceFirst("\\.class$", "").replace('/', '.'));
                    }
                }
            }
        }
        while (LOADERS.size() < Integer.parseInt(arguments[0])) {
            ClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]));
            names.stream().filter(name -> loads(loader, name)).limit(Long.parseLong(arguments[1])).forEach(name -> { });
            LOADERS.add(loader);
        }
        System.out.println("ready");
        System.in.readAllBytes();
    }

    private static boolean loads(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name).getClassLoader() == loader;
        } catch (ClassNotFoundException | LinkageError | SecurityException failure) {
            return false;
        }
    }
}
