-- Stands in for a real model. With --vars '{keys: 199}' it repeats a key.
select i % {{ var("keys", 200) }} as order_id, i * 7 % 300 as amount
from range(200) as t(i)
