{% test rows_hold(model, condition) %}
SELECT 1 AS broken FROM {{ model }} WHERE NOT ({{ condition }})
{% endtest %}

{% test aggregate_holds(model, condition) %}
SELECT 1 AS broken FROM {{ model }} HAVING NOT ({{ condition }})
{% endtest %}
