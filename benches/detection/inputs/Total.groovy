def total(prices) { prices.sum() }
