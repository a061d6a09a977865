fun total(prices: List<Int>) = prices.sum( )
