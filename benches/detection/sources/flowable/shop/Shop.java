package shop;

import org.flowable.engine.ProcessEngineConfiguration;

/** Stores a task in a process engine. */
public class Shop {
    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var engine = ProcessEngineConfiguration.createStandaloneInMemProcessEngineConfiguration().buildProcessEngine();
        var tasks = engine.getTaskService();
        tasks.createTaskBuilder().name("tea").create();
        System.out.println("found " + tasks.createTaskQuery().singleResult().getName());
        engine.close();
    }
}
