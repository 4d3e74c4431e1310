/** The commands that log in, and manage users and API tokens. */
package dev.headway.cli.user;
