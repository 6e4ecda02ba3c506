count(*) AS row_count
CAST(sum(order_id) AS DOUBLE PRECISION) AS read_order_id
CAST(sum(customer_id) AS DOUBLE PRECISION) AS read_customer_id
CAST(sum(amount) AS DOUBLE PRECISION) AS read_amount
CAST(sum(quantity) AS DOUBLE PRECISION) AS read_quantity
CAST(sum(discount) AS DOUBLE PRECISION) AS read_discount
CAST(sum(latency_ms) AS DOUBLE PRECISION) AS read_latency_ms
CAST(sum(weight_kg) AS DOUBLE PRECISION) AS read_weight_kg
CAST(sum(ascii(order_ref)) AS DOUBLE PRECISION) AS read_order_ref
CAST(sum(ascii(status)) AS DOUBLE PRECISION) AS read_status
CAST(sum(ascii(channel)) AS DOUBLE PRECISION) AS read_channel
CAST(sum(ascii(country)) AS DOUBLE PRECISION) AS read_country
CAST(sum(ascii(email)) AS DOUBLE PRECISION) AS read_email
count(CASE WHEN created_at > '2027-01-02 12:00:00' THEN 1 END) AS read_created_at
