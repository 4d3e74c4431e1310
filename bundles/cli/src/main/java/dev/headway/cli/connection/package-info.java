/** The command that manages connections. */
package dev.headway.cli.connection;
