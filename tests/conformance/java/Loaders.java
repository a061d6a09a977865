import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes class loaders, loads classes with them, and waits until its input is closed.
 *
 * <p>Each argument is {@code KIND:PATH:CLASS:CLASS...}. The kind {@code app} stands for the application loader.
 */
public final class Loaders {
    private static final List<Object> KEPT = new ArrayList<>();

    private Loaders() {
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        for (String argument : arguments) {
            String[] parts = argument.split(":");
            ClassLoader loader = loader(parts[0], new File(parts[1]).getAbsoluteFile());
            for (int at = 2; at < parts.length; at++) {
                KEPT.add(Class.forName(parts[at], true, loader));
            }
            if (parts[0].equals("closed")) {
                ((URLClassLoader) loader).close();
            }
        }
        KEPT.add(Proxy.newProxyInstance(Loaders.class.getClassLoader(), new Class<?>[] {Runnable.class},
            (proxy, method, parameters) -> null));
        try {
            KEPT.add(new Failing());
        } catch (ExceptionInInitializerError expected) {
            System.out.println("\n@@done");
        }
        while (System.in.read() >= 0) {
            Thread.yield();
        }
    }

    private static ClassLoader loader(String kind, File root) throws IOException {
        URL[] urls = {root.toURI().toURL()};
        switch (kind) {
            case "app":
                return Loaders.class.getClassLoader();
            case "own-first":
                return new OwnFirst(urls);
            case "folder":
                return new FromFolder(root);
            default:
                return new URLClassLoader(urls);
        }
    }

    private static final class Failing {
        static final int VALUE = Integer.parseInt("no number");
    }

    /** It overrides loadClass, so nothing outside it knows its order. */
    private static final class OwnFirst extends URLClassLoader {
        OwnFirst(URL[] urls) {
            super(urls);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            boolean isOwn = !name.startsWith("api.") && findResource(name.replace('.', '/') + ".class") != null;
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : isOwn ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    /** It overrides only findClass, and gives its classes no code source. */
    private static final class FromFolder extends ClassLoader {
        private final File folder;

        FromFolder(File folder) {
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try {
                byte[] bytes = Files.readAllBytes(Paths.get(folder.getPath(), name.replace('.', '/') + ".class"));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException absent) {
                throw new ClassNotFoundException(name, absent);
            }
        }
    }
}
