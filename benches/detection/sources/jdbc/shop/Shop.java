package shop;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.jdbc.core.JdbcTemplate;

/** Stores an item, and finds it again. */
@SpringBootApplication
public class Shop {
    public record Item(@Id String name) {}

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }

    @Bean
    public ApplicationRunner stock(JdbcTemplate sql, JdbcAggregateTemplate items) {
        return arguments -> {
            sql.execute("create table item (name varchar(20) primary key)");
            items.insert(new Item("tea"));
            System.out.println("found " + items.findById("tea", Item.class).name());
        };
    }
}
