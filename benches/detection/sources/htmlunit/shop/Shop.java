package shop;

import org.htmlunit.WebClient;

/** Runs the script of a page. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        try (var browser = new WebClient()) {
            String page = "<style>p { color: green }</style><p><script>document.write('tea'.toUpperCase())</script>";
            System.out.println(browser.loadHtmlCodeIntoCurrentWindow(page).asNormalizedText());
        }
    }
}
