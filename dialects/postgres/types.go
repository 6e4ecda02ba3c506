package postgres

import (
	"context"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"

	"dqgate/internal/measure"
	"dqgate/templates"
)

var types = map[uint32]measure.Type{
	pgtype.Int2OID:        {Class: measure.Integer, Bits: 16, Native: "smallint"},
	pgtype.Int4OID:        {Class: measure.Integer, Bits: 32, Native: "integer"},
	pgtype.Int8OID:        {Class: measure.Integer, Bits: 64, Native: "bigint"},
	pgtype.Float4OID:      {Class: measure.Float, Bits: 32, NaN: true, Native: "real"},
	pgtype.Float8OID:      {Class: measure.Float, Bits: 64, NaN: true, Native: "double precision"},
	pgtype.NumericOID:     {Class: measure.Decimal, Scale: measure.AnyScale, NaN: true, Native: "numeric"},
	pgtype.TextOID:        {Class: measure.Text, Native: "text"},
	pgtype.VarcharOID:     {Class: measure.Text, Native: "varchar"},
	pgtype.BPCharOID:      {Class: measure.Text, Encoded: true, Native: "char"},
	pgtype.BoolOID:        {Class: measure.Boolean, Native: "boolean"},
	pgtype.UUIDOID:        {Class: measure.UUID, Native: "uuid"},
	pgtype.DateOID:        {Class: measure.Date, Native: "date"},
	pgtype.TimeOID:        {Class: measure.Time, Native: "time"},
	pgtype.TimestampOID:   {Class: measure.Timestamp, Native: "timestamp"},
	pgtype.TimestamptzOID: {Class: measure.Instant, Native: "timestamptz"},
}

// Describe only parses a statement. Planning one would lock every partition, and wait for any that is being loaded.
func (s *session) Describe(ctx context.Context, from measure.Expr, render *templates.Renderer) (*measure.Relation, error) {
	statement, err := render.Query(measure.Query{Shape: "listing", From: from})
	if err != nil {
		return nil, err
	}
	relation := &measure.Relation{From: from}
	return relation, s.with(ctx, func(conn *sqlx.Conn) error {
		var described *pgconn.StatementDescription
		if err := conn.Raw(func(raw any) (err error) {
			described, err = raw.(*stdlib.Conn).Conn().PgConn().Prepare(ctx, "", statement, nil)
			return err
		}); err != nil {
			return err
		}
		for _, field := range described.Fields {
			typ, err := typeOf(ctx, conn, field)
			if err != nil {
				return err
			}
			relation.Columns = append(relation.Columns, measure.Column{Name: field.Name, Type: typ})
		}
		return nil
	})
}

func typeOf(ctx context.Context, conn *sqlx.Conn, field pgconn.FieldDescription) (measure.Type, error) {
	typ, known := types[field.DataTypeOID]
	// A numeric's modifier, less 4, holds its precision above an 11-bit signed scale.
	if modifier := int(field.TypeModifier) - 4; typ.Class == measure.Decimal && modifier >= 0 && modifier&0x400 == 0 {
		typ.Precision, typ.Scale = modifier>>16, modifier&0x7ff
	}
	if known {
		return typ, nil
	}
	typ.Class, typ.Binary = measure.Other, field.DataTypeOID == pgtype.ByteaOID
	var element uint32
	err := conn.QueryRowxContext(ctx, `SELECT format_type(oid, NULL), typcategory IN ('E', 'S'),
		CASE WHEN typcategory = 'A' THEN typelem::BIGINT ELSE 0 END FROM pg_type WHERE oid = $1`,
		int64(field.DataTypeOID)).Scan(&typ.Native, &typ.Encoded, &element)
	if _, known := types[element]; known {
		field.DataTypeOID, typ.Element = element, &measure.Type{}
		*typ.Element, err = typeOf(ctx, conn, field)
	}
	if typ.Encoded {
		typ.Class = measure.Text
	}
	return typ, err
}
