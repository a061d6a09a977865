import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Loads and unloads a plugin on request, until its input is closed.
 *
 * <p>Each line of input is a class of {@code plugin.jar} to load, or {@code unload}.
 */
public final class Reloading {
    private static URLClassLoader plugin;

    private Reloading() {
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.equals("unload")) {
                plugin.close();
                plugin = null;
                System.gc();
            } else {
                load(line);
            }
        }
    }

    private static void load(String name) throws IOException, ClassNotFoundException {
        if (plugin == null) {
            plugin = new URLClassLoader(new URL[] {new File("plugin.jar").toURI().toURL()});
        }
        Class.forName(name, true, plugin);
    }
}
