package shop;

import com.vladsch.flexmark.html2md.converter.FlexmarkHtmlConverter;

/** Turns a page into Markdown. */
public class Shop {
    public static void main(String[] arguments) {
        System.out.println(FlexmarkHtmlConverter.builder().build().convert("<b>tea</b>"));
    }
}
