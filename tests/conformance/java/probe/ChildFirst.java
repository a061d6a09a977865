package probe;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** The child-first loader that a classwalk.toml describes. */
final class ChildFirst extends URLClassLoader {
    private final ClassLoader above;
    private final String[] parentFirst;

    ChildFirst(URL[] path, ClassLoader parent, String prefixes) {
        super(path, parent);
        above = new URLClassLoader(new URL[0], parent);
        parentFirst = prefixes.isEmpty() ? new String[0] : prefixes.split(",");
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (findLoadedClass(name) != null || Arrays.stream(parentFirst).anyMatch(name::startsWith)) {
            return super.loadClass(name, resolve);
        }
        try {
            return findClass(name);
        } catch (ClassNotFoundException absent) {
            return above.loadClass(name);
        }
    }

    @Override
    public URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : above.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> all = Collections.list(findResources(name));
        all.addAll(Collections.list(above.getResources(name)));
        return Collections.enumeration(all);
    }
}
