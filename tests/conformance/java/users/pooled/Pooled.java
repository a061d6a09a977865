package users.pooled;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Prints the pool and the driver that Spring Boot has picked. */
@EnableAutoConfiguration
public class Pooled {
    public static void main(String[] arguments) throws Exception {
        DataSource pool = SpringApplication.run(Pooled.class, arguments).getBean(DataSource.class);
        try (Connection connection = pool.getConnection()) {
            String driver = connection.getMetaData().getDriverName();
            System.out.println("PICKED " + new ObjectMapper().writeValueAsString(pool.getClass() + " " + driver));
        }
        System.exit(0);
    }
}
