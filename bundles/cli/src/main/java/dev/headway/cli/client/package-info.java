/** The HTTP client with which commands call a server. */
package dev.headway.cli.client;
