package shop;

import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import org.apache.wicket.MarkupContainer;
import org.apache.wicket.Page;
import org.apache.wicket.markup.IMarkupResourceStreamProvider;
import org.apache.wicket.markup.html.WebPage;
import org.apache.wicket.markup.html.basic.Label;
import org.apache.wicket.protocol.http.WebApplication;
import org.apache.wicket.protocol.http.WicketFilter;
import org.apache.wicket.util.resource.IResourceStream;
import org.apache.wicket.util.resource.StringResourceStream;

/** Answers with a page that names an item. */
public class Shop extends WebApplication {
    @WebFilter("/*")
    public static class Start extends WicketFilter {
        public Start() {
            super(new Shop());
            setFilterPath("");
        }
    }

    /** Tomcat runs a filter only for a path that some servlet takes. */
    @WebServlet("/")
    public static class Rest extends HttpServlet {
        private static final long serialVersionUID = 1;
    }

    public static class Menu extends WebPage implements IMarkupResourceStreamProvider {
        private static final long serialVersionUID = 1;

        public Menu() {
            add(new Label("name", "Green tea"));
        }

        @Override
        public IResourceStream getMarkupResourceStream(MarkupContainer page, Class<?> type) {
            return new StringResourceStream("<html><body><p wicket:id='name'></p></body></html>");
        }
    }

    @Override
    public Class<? extends Page> getHomePage() {
        return Menu.class;
    }
}
