/**
 * Test support that several modules share: PostgreSQL, a browser, fake clocks and format checks.
 */
package dev.headway.testing;
