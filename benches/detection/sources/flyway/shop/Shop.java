package shop;

import com.zaxxer.hikari.HikariDataSource;
import org.flywaydb.core.Flyway;

/** Migrates a database through a pool. */
public class Shop {
    public static void main(String[] arguments) {
        try (var pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:h2:mem:shop");
            var flyway = Flyway.configure().dataSource(pool).locations("filesystem:migrations").load();
            System.out.println("applied " + flyway.migrate().migrationsExecuted);
        }
    }
}
