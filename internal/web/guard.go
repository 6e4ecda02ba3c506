package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	maxRequestBytes = 64 << 10
	minTokenLength  = 16
	sessionCookie   = "dqgate_session"
	sessionLifetime = 7 * 24 * time.Hour
)

// Listen opens an address. Any but a loopback address needs a token.
func Listen(address, token string) (net.Listener, error) {
	if token != "" && len(token) < minTokenLength {
		return nil, fmt.Errorf("the token is too short: it needs %d characters or more", minTokenLength)
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; write host:port, such as 127.0.0.1:8410", err)
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("other machines could reach %s, so it needs a token: set DQGATE_TOKEN", address)
	}
	return net.Listen("tcp", resolved.String())
}

// guard lets through only requests that the user meant to send.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy()+"; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
		switch {
		// A page whose own name has been pointed at this machine sends that name. It has no token, and no cookie.
		case s.Token == "" && !isLocalName(r.Host):
			http.Error(w, "Without a token, dqgate answers only to localhost and loopback addresses.", http.StatusForbidden)
		case origins.Check(r) != nil:
			http.Error(w, "dqgate takes no requests from other sites.", http.StatusForbidden)
		case s.admits(r):
			next.ServeHTTP(w, r)
		case wantsJSON(r):
			header.Set("WWW-Authenticate", "Bearer")
			s.fail(w, r, &statusError{http.StatusUnauthorized, "send the server's token as Authorization: Bearer TOKEN"})
		default:
			// This is no redirect, since a client that followed it would read the form's 200 as a pass.
			s.askToken(w, r, "")
		}
	})
}

func isLocalName(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (s *Server) admits(r *http.Request) bool {
	if s.Token == "" || r.URL.Path == "/healthz" || (r.URL.Path == "/login" && r.Method == http.MethodPost) {
		return true
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return equalSecrets(token, s.Token)
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	digits, _, _ := strings.Cut(cookie.Value, ".")
	expiry, err := strconv.ParseInt(digits, 10, 64)
	return err == nil && time.Now().Unix() < expiry && equalSecrets(cookie.Value, s.session(expiry))
}

// session is a cookie that shows that its holder knew the token, and does not reveal it.
func (s *Server) session(expiry int64) string {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write(fmt.Appendf(nil, "session until %d", expiry))
	return fmt.Sprintf("%d.%x", expiry, mac.Sum(nil))
}

func equalSecrets(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return hmac.Equal(x[:], y[:])
}

func (s *Server) askToken(w http.ResponseWriter, r *http.Request, complaint string) {
	next := r.PostFormValue("next")
	if r.Method == http.MethodGet {
		next = r.URL.RequestURI()
	}
	form := struct{ Next, Complaint string }{next, complaint}
	if err := render(w, http.StatusUnauthorized, "login", page{Title: "Sign in", Bare: true, Data: form}); err != nil {
		s.fail(w, r, err)
	}
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) error {
	if s.Token == "" || !equalSecrets(strings.TrimSpace(r.PostFormValue("token")), s.Token) {
		s.askToken(w, r, "That is not this server's token.")
		return nil
	}
	expiry := time.Now().Add(sessionLifetime)
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: s.session(expiry.Unix()), Path: "/", Expires: expiry, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
	http.Redirect(w, r, localPath(r.PostFormValue("next")), http.StatusSeeOther)
	return nil
}

// localPath keeps a redirect on this server.
func localPath(next string) string {
	u, err := url.Parse(next)
	if err != nil || u.Opaque != "" {
		return "/"
	}
	return (&url.URL{Path: "/" + strings.TrimLeft(u.Path, `/\`), RawQuery: u.RawQuery}).String()
}
