package shop;

import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import org.apache.activemq.ActiveMQConnectionFactory;

/** Sends a message through a broker of its own. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var broker = new ActiveMQConnectionFactory("vm://shop?broker.persistent=false&broker.useJmx=false");
        try (var connection = broker.createConnection()) {
            connection.start();
            var session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            var orders = session.createQueue("orders");
            session.createProducer(orders).send(session.createTextMessage("tea"));
            System.out.println("found " + ((TextMessage) session.createConsumer(orders).receive(60_000)).getText());
        }
    }
}
