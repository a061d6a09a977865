object Total {
  def of(prices: List[Int]): Int = prices.sum
}
