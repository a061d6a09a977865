package shop;

import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;

/** Runs a job once. */
public class Shop {
    public static class Brew implements Job {
        @Override
        public void execute(JobExecutionContext context) {
            System.out.println("found tea");
            Runtime.getRuntime().halt(0);
        }
    }

    public static void main(String[] arguments) throws Exception {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var scheduler = StdSchedulerFactory.getDefaultScheduler();
        scheduler.scheduleJob(JobBuilder.newJob(Brew.class).build(), TriggerBuilder.newTrigger().build());
        scheduler.start();
    }
}
