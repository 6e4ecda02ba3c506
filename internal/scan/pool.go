// Package scan renders queries and runs them. It is the only reader of the warehouse.
package scan

import (
	"sync"

	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/dialects/engines"
	"dqgate/internal/measure"
	"dqgate/templates"
)

// Pool opens each source when it is first needed. Close it after a run: an open DuckDB file keeps its writer out.
type Pool struct {
	dsn func(source string) (string, error)

	mutex   sync.Mutex
	sources map[string]*source
}

type source struct {
	dsn     string
	dialect dialects.Dialect
	render  *templates.Renderer

	mutex sync.Mutex
	db    *sqlx.DB
}

// NewPool takes the way to find a source's DSN.
func NewPool(dsn func(source string) (string, error)) *Pool {
	return &Pool{dsn: dsn, sources: map[string]*source{}}
}

func (p *Pool) source(name string) (*source, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if s, ok := p.sources[name]; ok {
		return s, nil
	}
	s := &source{}
	var err error
	if s.dsn, err = p.dsn(name); err != nil {
		return nil, err
	}
	if s.dialect, err = engines.For(s.dsn); err != nil {
		return nil, err
	}
	if err = s.dialect.CheckDSN(s.dsn); err != nil {
		return nil, err
	}
	if s.render, err = templates.New(s.dialect.Name(), s.dialect); err != nil {
		return nil, err
	}
	p.sources[name] = s
	return s, nil
}

// Check reports a source whose DSN is missing or can never work. It does not connect.
func (p *Pool) Check(name string) error {
	_, err := p.source(name)
	return err
}

// Traits describes a source's engine.
func (p *Pool) Traits(name string) measure.Traits {
	if s, err := p.source(name); err == nil {
		return s.dialect.Traits()
	}
	return measure.Traits{}
}

// SQL renders a query for a source. It does not connect.
func (p *Pool) SQL(name string, q measure.Query) (string, error) {
	s, err := p.source(name)
	if err != nil {
		return "", err
	}
	return s.render.Query(q)
}

func (s *source) open() (*sqlx.DB, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.db == nil {
		db, err := s.dialect.Open(s.dsn)
		if err != nil {
			return nil, err
		}
		db.SetMaxIdleConns(16)
		s.db = db
	}
	return s.db, nil
}

// Close closes every connection.
func (p *Pool) Close() {
	for _, s := range p.sources {
		if s.db != nil {
			_ = s.db.Close()
			s.db = nil
		}
	}
}
