package shop;

import com.fasterxml.jackson.core.JsonFactory;
import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;
import javax.servlet.annotation.WebListener;
import org.apache.commons.lang3.StringUtils;

/** Uses two of the webapp's three libraries as it starts. */
@WebListener
public final class Opening implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        System.out.println(StringUtils.capitalize("shop is open, with ") + new JsonFactory().version());
    }
}
