#nullable enable
using System;
using System.Globalization;

namespace Muster
{
    /// <summary>Names an agent of one world. No id is used twice, so a stale one is always noticed.</summary>
    public readonly struct AgentId : IEquatable<AgentId>
    {
        /// <summary>The agent with this number.</summary>
        public AgentId(ulong number) => Number = number;

        /// <summary>Agents are numbered from 0, in the order in which they were added.</summary>
        public ulong Number { get; }

        /// <summary>Whether they name the same agent.</summary>
        public static bool operator ==(AgentId a, AgentId b) => a.Equals(b);

        /// <summary>Whether they name different agents.</summary>
        public static bool operator !=(AgentId a, AgentId b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(AgentId other) => Number == other.Number;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is AgentId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Number.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => Number.ToString(CultureInfo.InvariantCulture);
    }
}
