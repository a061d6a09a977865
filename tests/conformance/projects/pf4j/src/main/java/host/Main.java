package host;

import java.nio.file.Paths;
import org.pf4j.DefaultPluginManager;
import org.pf4j.PluginManager;

/** Starts the plugins in the folder "plugins", and waits. */
public final class Main {
    private Main() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        PluginManager plugins = new DefaultPluginManager(Paths.get("plugins"));
        plugins.loadPlugins();
        plugins.startPlugins();
        System.out.println("plugins started");
        Thread.sleep(Long.MAX_VALUE);
        plugins.stopPlugins();
    }
}
