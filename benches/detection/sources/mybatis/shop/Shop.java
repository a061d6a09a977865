package shop;

import com.zaxxer.hikari.HikariDataSource;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/** Runs a mapped query. */
public class Shop {
    public interface Items {
        @Select("select upper(#{name})")
        String shout(String name);
    }

    public static void main(String[] arguments) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:shop");
        var settings = new Configuration(new Environment("shop", new JdbcTransactionFactory(), pool));
        settings.addMapper(Items.class);
        try (var session = new SqlSessionFactoryBuilder().build(settings).openSession()) {
            System.out.println(session.getMapper(Items.class).shout("tea"));
        }
    }
}
