/** A server inside the test's own JVM, and the clients with which tests call any server. */
package dev.headway.testing.server;
