package shop;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.servlet.GuiceFilter;
import com.google.inject.servlet.GuiceServletContextListener;
import com.google.inject.servlet.ServletModule;
import io.pebbletemplates.pebble.PebbleEngine;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** Answers with a page from a template. */
@WebListener
public class Shop extends GuiceServletContextListener {
    @WebFilter("/*")
    public static class Door extends GuiceFilter {}

    /** A filter sees only the requests that some servlet would take. */
    @WebServlet("/")
    public static class Nothing extends HttpServlet {
        private static final long serialVersionUID = 1;
    }

    static class Items extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            var page = new PebbleEngine.Builder().build().getLiteralTemplate("{{ name | upper }}");
            page.evaluate(response.getWriter(), Map.of("name", request.getPathInfo()));
        }
    }

    @Override
    protected Injector getInjector() {
        return Guice.createInjector(new ServletModule() {
            @Override
            protected void configureServlets() {
                serve("/items/*").with(new Items());
            }
        });
    }
}
