import java.io.File;
import java.util.HashMap;
import java.util.Map;
import org.apache.felix.framework.FrameworkFactory;
import org.jboss.modules.LocalModuleLoader;
import org.jboss.modules.ModuleClassLoader;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.launch.Framework;

/** Asks Felix or JBoss Modules for classes: Graphs osgi|jboss (MODULE CLASS)... It prints who defines each. */
public final class Graphs {
    private static final File MODULES = new File("modules");

    private interface Host {
        String definer(String module, String name) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        Host host = arguments[0].equals("osgi") ? felix() : jbossModules();
        for (int at = 1; at < arguments.length; at += 2) {
            try {
                System.out.println(host.definer(arguments[at], arguments[at + 1]));
            } catch (ClassNotFoundException absent) {
                System.out.println("not found");
            }
        }
        System.exit(0);
    }

    private static Host felix() throws Exception {
        // Felix's own guess at what the JDK needs is no part of OSGi.
        Map<String, String> settings = Map.of("felix.bootdelegation.implicit", "false");
        Framework framework = new FrameworkFactory().newFramework(settings);
        framework.start();
        Map<String, Bundle> bundles = new HashMap<>();
        for (File module : MODULES.listFiles()) {
            File jar = new File(module, "main").listFiles(file -> file.getName().endsWith(".jar"))[0];
            bundles.put(module.getName(), framework.getBundleContext().installBundle(jar.toURI().toString()));
        }
        return (module, name) -> FrameworkUtil.getBundle(bundles.get(module).loadClass(name)).getSymbolicName();
    }

    private static Host jbossModules() {
        LocalModuleLoader modules = new LocalModuleLoader(new File[] {MODULES});
        return (module, name) -> {
            ClassLoader definer = modules.loadModule(module).getClassLoader().loadClass(name).getClassLoader();
            return ((ModuleClassLoader) definer).getModule().getName();
        };
    }
}
