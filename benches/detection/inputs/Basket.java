import java.util.List;

public class Basket {
    private final List<Integer> prices = List.of(3, 4);

    public int total() {
        return prices.stream().mapToInt(price -> price).sum();
    }
}
