#nullable enable
using System;
using System.Collections.Generic;

namespace Muster
{
    /// <summary>Something that stands on a world's ground.</summary>
    public abstract class Fixture
    {
        private protected Fixture(World world, ulong id) => (World, Id) = (world, id);

        /// <summary>The world that it is in.</summary>
        public World World { get; }

        /// <summary>Its number in that world, which a snapshot keeps.</summary>
        public ulong Id { get; }

        /// <summary>Takes it away.</summary>
        public abstract void Remove();

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Fixture other && (World, Id) == (other.World, other.Id);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(World, Id);
    }

    /// <summary>Something solid.</summary>
    public sealed class Obstacle : Fixture
    {
        internal Obstacle(World world, ulong id) : base(world, id) { }

        /// <summary>Moves, turns or resizes it. What is not given has its default again.</summary>
        public void Replace(Area area, double? height = null, double? foot = null) =>
            World.Edit(handle => Native.muster_replace_obstacle(handle, Id, KeysOf(area, height, foot).ToUtf8()));

        /// <inheritdoc/>
        public override void Remove() => World.Edit(handle => Native.muster_remove_obstacle(handle, Id));

        internal static Words KeysOf(Area area, double? height, double? foot) =>
            new Words { ["height"] = height, ["base"] = foot }.With(area);
    }

    /// <summary>An area that paths avoid, prefer or may not enter.</summary>
    public sealed class Zone : Fixture
    {
        internal Zone(World world, ulong id) : base(world, id) { }

        /// <inheritdoc/>
        public override void Remove() => World.Edit(handle => Native.muster_remove_zone(handle, Id));
    }

    /// <summary>Triangles that were added to a level.</summary>
    public sealed class Piece : Fixture
    {
        internal Piece(World world, ulong id) : base(world, id) { }

        /// <summary>Gives it other triangles.</summary>
        public void Replace(IEnumerable<Point> corners)
        {
            NativePoint[] points = World.Triangles(corners, World.Axes);
            World.Edit(handle => Native.muster_replace_piece(handle, Id, points, (nuint)(points.Length / 3)));
        }

        /// <inheritdoc/>
        public override void Remove() => World.Edit(handle => Native.muster_remove_piece(handle, Id));
    }

    /// <summary>A ladder or a jump between two points.</summary>
    public sealed class Link : Fixture
    {
        internal Link(World world, ulong id) : base(world, id) { }

        /// <inheritdoc/>
        public override void Remove() => World.Edit(handle => Native.muster_remove_link(handle, Id));
    }
}
