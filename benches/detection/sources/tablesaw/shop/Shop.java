package shop;

import tech.tablesaw.api.Table;

/** Reads a table, and sorts it. */
public class Shop {
    public static void main(String[] arguments) {
        System.out.println(Table.read().csv("items.csv").sortOn("name").summary());
    }
}
