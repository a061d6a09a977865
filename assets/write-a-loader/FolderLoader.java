import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;

/** A class loader for the class files in one folder. README.md describes the stages. */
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
        // Stage 1: the class a.b.C is in the file a/b/C.class. Read that file with read(), and pass its bytes to
        // defineClass(name, bytes, 0, bytes.length, domain).
        throw new ClassNotFoundException(name);
    }

    /** Decides who is asked for a class, and in which order. You can ignore the parameter resolve. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        // Stage 2: replace this shortcut with parent delegation. getParent() returns the parent.
        // Stage 3: the parent may be null.
        // Stage 4: first look in the cache. Do all of this method's work inside the class loading lock.
        // Stage 5: if childFirst is true, ask the JDK, then search the folder, and then delegate to the parent.
        if (name.equals("java.lang.Object")) {
            return Object.class;
        }
        return findClass(name);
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
