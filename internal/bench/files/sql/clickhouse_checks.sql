COUNT(*) AS row_count
SUM(CASE WHEN order_id IS NULL THEN 1 ELSE 0 END) AS missing_order_id
SUM(CASE WHEN order_ref IS NULL THEN 1 ELSE 0 END) AS missing_order_ref
SUM(CASE WHEN customer_id IS NULL THEN 1 ELSE 0 END) AS missing_customer_id
SUM(CASE WHEN status IS NULL THEN 1 ELSE 0 END) AS missing_status
SUM(CASE WHEN channel IS NULL THEN 1 ELSE 0 END) AS missing_channel
SUM(CASE WHEN country IS NULL THEN 1 ELSE 0 END) AS missing_country
SUM(CASE WHEN amount IS NULL THEN 1 ELSE 0 END) AS missing_amount
SUM(CASE WHEN quantity IS NULL THEN 1 ELSE 0 END) AS missing_quantity
SUM(CASE WHEN discount IS NULL THEN 1 ELSE 0 END) AS missing_discount
SUM(CASE WHEN latency_ms IS NULL THEN 1 ELSE 0 END) AS missing_latency_ms
SUM(CASE WHEN weight_kg IS NULL THEN 1 ELSE 0 END) AS missing_weight_kg
SUM(CASE WHEN created_at IS NULL THEN 1 ELSE 0 END) AS missing_created_at
SUM(CASE WHEN email IS NULL THEN 1 ELSE 0 END) AS missing_email
COUNT(order_id) - COUNT(DISTINCT order_id) AS duplicate_order_id
COUNT(order_ref) - COUNT(DISTINCT order_ref) AS duplicate_order_ref
SUM(CASE WHEN status IS NOT NULL AND NOT (status IN ('paid', 'shipped', 'delivered', 'refunded', 'cancelled')) THEN 1 ELSE 0 END) AS invalid_status
SUM(CASE WHEN channel IS NOT NULL AND NOT (channel IN ('web', 'ios', 'android', 'store')) THEN 1 ELSE 0 END) AS invalid_channel
SUM(CASE WHEN country IS NOT NULL AND NOT match(country, '^C[0-9]{1,2}$') THEN 1 ELSE 0 END) AS invalid_country
SUM(CASE WHEN email IS NOT NULL AND NOT match(email, '^[^@ ]+@[^@ ]+[.][a-z]+$') THEN 1 ELSE 0 END) AS invalid_email
SUM(CASE WHEN amount IS NOT NULL AND (amount < 0 OR amount > 1000) THEN 1 ELSE 0 END) AS invalid_amount
SUM(CASE WHEN quantity IS NOT NULL AND (quantity < 1 OR quantity > 10) THEN 1 ELSE 0 END) AS invalid_quantity
SUM(CASE WHEN discount IS NOT NULL AND (discount < 0 OR discount > 1) THEN 1 ELSE 0 END) AS invalid_discount
SUM(CASE WHEN latency_ms IS NOT NULL AND (latency_ms < 0 OR latency_ms > 5000) THEN 1 ELSE 0 END) AS invalid_latency_ms
SUM(CASE WHEN weight_kg IS NOT NULL AND (weight_kg < 0 OR weight_kg > 100) THEN 1 ELSE 0 END) AS invalid_weight_kg
AVG(amount) AS avg_amount
AVG(quantity) AS avg_quantity
AVG(discount) AS avg_discount
AVG(latency_ms) AS avg_latency_ms
AVG(weight_kg) AS avg_weight_kg
SUM(CASE WHEN NOT coalesce(amount * (1 - discount) >= 0, false) THEN 1 ELSE 0 END) AS net_amount
quantileExactInclusive(0.99)(latency_ms) <= 200 AS passed_quantile_latency_ms
quantileExactInclusive(0.5)(toFloat64(amount)) <= 100 AS passed_quantile_amount
quantileExactInclusive(0.95)(weight_kg) <= 40 AS passed_quantile_weight_kg
