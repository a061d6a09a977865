package shop;

import jakarta.ws.rs.ApplicationPath;
import org.glassfish.jersey.server.ResourceConfig;

@ApplicationPath("/")
public class Shop extends ResourceConfig {
    public Shop() {
        super(Items.class);
    }
}
