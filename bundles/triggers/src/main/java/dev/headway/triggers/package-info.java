/** The threads that fire ticks, evaluate conditions and check the users of schedules. */
package dev.headway.triggers;
