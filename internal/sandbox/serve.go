package sandbox

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
)

// functionAgent marks the function's requests, which alone are subject to
// faults and permissions, and appear in the call log.
const functionAgent = "fleet-enroller"

// Served is a sandbox's servers on 127.0.0.1.
type Served struct {
	REST     string // base URL of all REST APIs
	GRPC     string // host:port of both Firestore and Pub/Sub
	Function string // the function's URL, if it is served here

	closers []func()
}

// Serve listens for REST on port, for Firestore and Pub/Sub on port+1 and, if
// function is not nil, for the function on port+2. Port 0 takes free ports.
func (s *Sandbox) Serve(port int, function http.Handler) (_ *Served, err error) {
	served := &Served{}
	defer func() {
		if err != nil {
			served.Close()
		}
	}()
	if served.REST, err = served.serveHTTP(port, 0, s.rest()); err != nil {
		return nil, err
	}

	listener, err := listen(port, 1)
	if err != nil {
		return nil, err
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(11 << 20)) // both APIs take requests of 10 MiB
	s.register(server)
	go func() { _ = server.Serve(listener) }() // returns when closed
	served.GRPC = listener.Addr().String()
	served.closers = append(served.closers, server.Stop, func() { _ = listener.Close() })

	if function != nil {
		if served.Function, err = served.serveHTTP(port, 2, function); err != nil {
			return nil, err
		}
	}
	return served, nil
}

// Close stops the servers and drops their connections.
func (s *Served) Close() {
	for _, closer := range s.closers {
		closer()
	}
}

func (s *Served) serveHTTP(port, offset int, handler http.Handler) (baseURL string, err error) {
	listener, err := listen(port, offset)
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // returns when closed
	s.closers = append(s.closers, func() {
		_ = server.Close()
		_ = listener.Close()
	})
	return "http://" + listener.Addr().String(), nil
}

func listen(port, offset int) (net.Listener, error) {
	if port != 0 {
		port += offset
	}
	return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
}

func (s *Sandbox) rest() http.Handler {
	function := s.Google.Function()
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if strings.Contains(req.UserAgent(), functionAgent) {
			function.ServeHTTP(w, req)
			return
		}
		s.Google.ServeHTTP(w, req)
	})
}

// Remote stands for a function that runs as another process, at rawURL. If it
// can't be reached, the error goes to errorLog and the delivery is made again.
func Remote(rawURL string, errorLog *log.Logger) (http.Handler, error) {
	target, err := url.Parse(rawURL)
	if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, fmt.Errorf("%q is not a function's URL; write it like http://127.0.0.1:8080", rawURL)
	}
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			u := *target
			r.Out.URL, r.Out.Host = &u, ""
		},
		// No proxy from the environment, and a kept connection for each delivery in flight.
		Transport: &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute},
		ErrorLog:  errorLog,
	}, nil
}
