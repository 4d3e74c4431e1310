/**
 * Tests a job type without a server. {@link dev.headway.testkit.FakeTaskContext} is the place to
 * start. It works with any test framework.
 */
package dev.headway.testkit;
