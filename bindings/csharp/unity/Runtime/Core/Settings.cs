#nullable enable
using System.Collections.Generic;

namespace Muster
{
    /// <summary>The keys of a group that can change at any time. One that is not given stays as it is.</summary>
    public class Settings : Words
    {
        /// <summary>Of each body, in metres.</summary>
        public double? Radius { get => Get<double?>(); set => Set(value); }

        /// <summary>Of each body, in metres.</summary>
        public double? Height { get => Get<double?>(); set => Set(value); }

        /// <summary>The pace that it keeps, in m/s.</summary>
        public double? Speed { get => Get<double?>(); set => Set(value); }

        /// <summary>The most that it hurries, in m/s.</summary>
        public double? MaxSpeed { get => Get<double?>(); set => Set(value); }

        /// <summary>In m/s².</summary>
        public double? Acceleration { get => Get<double?>(); set => Set(value); }

        /// <summary>In degrees a second.</summary>
        public double? TurnRate { get => Get<double?>(); set => Set(value); }

        /// <summary>The lower gives more of the way.</summary>
        public double? Priority { get => Get<double?>(); set => Set(value); }

        /// <summary>If false, it keeps its course and the others make way.</summary>
        public bool? Yields { get => Get<bool?>(); set => Set(value); }

        /// <summary>Between a formation's neighbours, in metres.</summary>
        public double? Spacing { get => Get<double?>(); set => Set(value); }

        /// <summary>How firmly a formation's springs hold.</summary>
        public double? Stiffness { get => Get<double?>(); set => Set(value); }

        /// <summary>From 0 for a parade to 1 for a mob.</summary>
        public double? Looseness { get => Get<double?>(); set => Set(value); }

        /// <summary>How a formation gets back into shape.</summary>
        public Recovery? Recovery { get => Get<Recovery?>(); set => Set(value); }

        /// <summary>Makes a flock fly, between these heights.</summary>
        public (double Low, double High)? Altitude { get => Get<(double Low, double High)?>(); set => Set(value); }

        /// <summary>A flock's field of view, in degrees.</summary>
        public double? View { get => Get<double?>(); set => Set(value); }

        /// <summary>If true, one of a flock takes the group's orders and the rest follow it.</summary>
        public bool? Leader { get => Get<bool?>(); set => Set(value); }

        /// <summary>How restless a herd is.</summary>
        public double? Jostle { get => Get<double?>(); set => Set(value); }

        /// <summary>The groups from which a flock or a herd runs.</summary>
        public IEnumerable<Group>? Fears { get => Get<IEnumerable<Group>?>(); set => Set(value); }

        /// <summary>It runs from them, and from its shepherds, within this many metres.</summary>
        public double? Fear { get => Get<double?>(); set => Set(value); }
    }

    /// <summary>A group at its start. What is not given has the scene file's default.</summary>
    public sealed class GroupOptions : Settings
    {
        /// <summary>By which <see cref="World.FindGroup"/> finds it.</summary>
        public string? Name { get => Get<string?>(); set => Set(value); }

        /// <summary>How many members it has.</summary>
        public int? Count { get => Get<int?>(); set => Set(value); }

        /// <summary>Where each starts.</summary>
        public IEnumerable<Point>? Positions { get => Get<IEnumerable<Point>?>(); set => Set(value); }

        /// <summary>They start at random in it.</summary>
        public Area? Area { get => Get<Area?>(); set => Set(value); }

        /// <summary>Its centre.</summary>
        public Point? At { get => Get<Point?>(); set => Set(value); }

        /// <summary>In degrees from +x about the up axis.</summary>
        public double? Facing { get => Get<double?>(); set => Set(value); }

        /// <summary>A formation's shape.</summary>
        public Shape? Shape { get => Get<Shape?>(); set => Set(value); }
    }
}
