/** The server's HTTP port, which routes each request and answers the health checks. */
package dev.headway.web;
