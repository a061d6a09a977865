import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;

/** A solution to the exercise in assets/write-a-loader. */
public class FolderLoader extends ClassLoader {
    private final Path folder;
    private final boolean childFirst;
    /** Pass this to defineClass. It records in each class that it came from the folder. */
    private final ProtectionDomain domain;

    public FolderLoader(Path folder, ClassLoader parent, boolean childFirst) throws IOException {
        super(parent);
        this.folder = folder;
        this.childFirst = childFirst;
        domain = new ProtectionDomain(new CodeSource(folder.toRealPath().toUri().toURL(), (CodeSigner[]) null), null);
    }

    /** Searches the folder alone. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = read(name.replace('.', '/') + ".class");
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length, domain);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            return childFirst ? loadChildFirst(name) : loadParentFirst(name);
        }
    }

    private Class<?> loadParentFirst(String name) throws ClassNotFoundException {
        try {
            return delegate(name);
        } catch (ClassNotFoundException notAbove) {
            return findClass(name);
        }
    }

    private Class<?> loadChildFirst(String name) throws ClassNotFoundException {
        try {
            return getSystemClassLoader().getParent().loadClass(name);
        } catch (ClassNotFoundException notInTheJdk) {
            try {
                return findClass(name);
            } catch (ClassNotFoundException notHere) {
                return delegate(name);
            }
        }
    }

    private Class<?> delegate(String name) throws ClassNotFoundException {
        return getParent() == null ? Class.forName(name, false, null) : getParent().loadClass(name);
    }

    /** The bytes of a file in the folder, or null if there is no such file. */
    private byte[] read(String file) {
        try {
            return Files.readAllBytes(folder.resolve(file));
        } catch (IOException absent) {
            return null;
        }
    }
}
