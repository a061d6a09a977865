package shop;

import org.springframework.batch.core.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.repeat.RepeatStatus;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.PlatformTransactionManager;

/** Runs a job of one step. */
@SpringBootApplication
public class Shop {
    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }

    @Bean
    public Job inventory(JobRepository jobs, PlatformTransactionManager transactions) {
        Tasklet count = (step, chunk) -> {
            System.out.println("counted tea");
            return RepeatStatus.FINISHED;
        };
        return new JobBuilder("inventory", jobs)
                .start(new StepBuilder("count", jobs).tasklet(count, transactions).build())
                .build();
    }
}
