package shop;

import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.sqlobject.SqlObjectPlugin;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Runs a declared query. */
public class Shop {
    public interface Items {
        @SqlQuery("select upper(:name)")
        String shout(String name);
    }

    public static void main(String[] arguments) {
        var database = Jdbi.create("jdbc:h2:mem:shop").installPlugin(new SqlObjectPlugin());
        System.out.println(database.onDemand(Items.class).shout("tea"));
    }
}
