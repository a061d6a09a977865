package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.cfg.Configuration;

/** Stores an item, and finds it with a query. */
public class Shop {
    @Entity(name = "Item")
    public static class Item {
        @Id
        private String name = "tea";
    }

    public static void main(String[] arguments) {
        var settings = new Configuration()
                .addAnnotatedClass(Item.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:shop")
                .setProperty("hibernate.hbm2ddl.auto", "create");
        try (var sessions = settings.buildSessionFactory()) {
            sessions.inTransaction(session -> {
                session.persist(new Item());
                System.out.println("found " + session.createQuery("from Item", Item.class).getSingleResult().name);
            });
        }
    }
}
