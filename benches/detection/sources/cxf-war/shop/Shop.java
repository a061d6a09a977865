package shop;

import com.fasterxml.jackson.jakarta.rs.json.JacksonJsonProvider;
import jakarta.servlet.annotation.WebServlet;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Application;
import java.util.Map;
import java.util.Set;
import org.apache.cxf.jaxrs.servlet.CXFNonSpringJaxrsServlet;

/** Answers with an item as JSON. */
@WebServlet("/*")
public class Shop extends CXFNonSpringJaxrsServlet {
    private static final long serialVersionUID = 1;

    @Path("items/{name}")
    public static class Items {
        @GET
        @Produces("application/json")
        public Map<String, String> item(@PathParam("name") String name) {
            return Map.of("name", name);
        }
    }

    public Shop() {
        super(new Application() {
            @Override
            public Set<Class<?>> getClasses() {
                return Set.of(Items.class, JacksonJsonProvider.class);
            }
        });
    }
}
